<macros>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>
    <!-- The image is not published: build it under this name, or put your registry's name here. -->
    <token name="@IMAGE@">cdsift:@TOOL_VERSION@</token>
    <token name="@FASTA@">fasta,fasta.gz</token>
    <token name="@SEQUENCES@">fasta,fasta.gz,fastq,fastq.gz,unsorted.bam</token>
    <token name="@TABLE@">tabular,tsv,csv</token>
    <token name="@THREADS@">--threads "\${GALAXY_SLOTS:-1}"</token>

    <xml name="edam" tokens="operation">
        <edam_topics>
            <edam_topic>topic_0080</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>@OPERATION@</edam_operation>
        </edam_operations>
    </xml>

    <xml name="requirements">
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">cdsift</requirement>
            <container type="docker">@IMAGE@</container>
        </requirements>
        <version_command>cdsift --version</version_command>
    </xml>

    <!-- Text keeps its accents and quotes. Every command passes it through shlex.quote. -->
    <xml name="text" tokens="argument,label,help">
        <param argument="@ARGUMENT@" type="text" optional="true" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false"/>
            <validator type="regex" message="Use one line of at most 200 characters">^[^\r\n]{0,200}\Z</validator>
        </param>
    </xml>

    <xml name="genome" token_formats="@FASTA@">
        <conditional name="genome">
            <param name="source" type="select" label="Take the genome from">
                <option value="history" selected="true">Your history</option>
                <option value="server">This server's genomes</option>
            </param>
            <when value="history">
                <param name="fasta" type="data" format="@FORMATS@" label="Genome"/>
            </when>
            <when value="server">
                <param name="build" type="select" label="Genome">
                    <options from_data_table="all_fasta">
                        <validator type="no_options" message="This server has no genomes; use one from your history"/>
                    </options>
                </param>
            </when>
        </conditional>
    </xml>
    <token name="@SET_GENOME@"><![CDATA[
        #if $genome.source == 'history'
            #set $genome_path = $genome.fasta
            #set $genome_name = $genome.fasta.element_identifier
        #else
            #set $genome_path = $genome.build.fields.path
            #set $genome_name = $genome.build.fields.name
        #end if
    ]]></token>

    <xml name="sequences">
        <param name="sequences" type="data" format="@SEQUENCES@" label="Sequences" help="FASTA, FASTQ or unaligned BAM. Labels from the fragment sampler pass through to the table."/>
    </xml>

    <xml name="seed">
        <param argument="--seed" type="integer" value="1" min="0" max="4294967295" label="Random seed" help="The same seed gives the same result."/>
    </xml>

    <xml name="class_options">
        <option value="coding">Coding</option>
        <option value="noncoding">Non-coding</option>
        <option value="intron">Intron</option>
        <option value="utr5">5' UTR</option>
        <option value="utr3">3' UTR</option>
    </xml>

    <xml name="class_pair">
        <param argument="--classes" type="text" optional="true" label="Classes to set against each other" help="Needed only if the data hold more than two. The positive class comes first, as in utr5,intron.">
            <validator type="regex" message="Give two class names with a comma between them">^(\w+,\w+)?\Z</validator>
        </param>
    </xml>
    <token name="@CLASS_PAIR@"><![CDATA[
        #if $advanced.classes
            --classes '$advanced.classes'
        #end if
    ]]></token>

    <xml name="labelled">
        <param name="labelled" type="data" format="@FASTA@" label="Labelled sequences" help="From cdsift sample fragments."/>
    </xml>

    <xml name="strands">
        <param argument="--strand" type="select" label="Strands to try">
            <option value="both" selected="true">Both</option>
            <option value="forward">Only the sequence as given, which is known to be the sense strand</option>
        </param>
    </xml>

    <!-- The first option of a list is its default, unless another is selected. -->
    <xml name="genetic_codes">
        <option value="1">1: standard</option>
        <option value="2">2: vertebrate mitochondria</option>
        <option value="3">3: yeast mitochondria</option>
        <option value="4">4: Mycoplasma; mould and protozoan mitochondria</option>
        <option value="5">5: invertebrate mitochondria</option>
        <option value="6">6: ciliates, Dasycladaceae and Hexamita</option>
        <option value="9">9: echinoderm and flatworm mitochondria</option>
        <option value="10">10: Euplotidae</option>
        <option value="11">11: bacteria, archaea and plastids</option>
        <option value="12">12: alternative yeast code</option>
        <option value="13">13: ascidian mitochondria</option>
        <option value="14">14: alternative flatworm mitochondria</option>
        <option value="15">15: Blepharisma</option>
        <option value="16">16: Chlorophyceae mitochondria</option>
        <option value="21">21: trematode mitochondria</option>
        <option value="22">22: Scenedesmus obliquus mitochondria</option>
        <option value="23">23: Thraustochytrium mitochondria</option>
        <option value="24">24: Pterobranchia mitochondria</option>
        <option value="25">25: SR1 and Gracilibacteria</option>
        <option value="26">26: Pachysolen tannophilus</option>
        <option value="27">27: Karyorelictea</option>
        <option value="28">28: Condylostoma</option>
        <option value="29">29: Mesodinium</option>
        <option value="30">30: Peritrichia</option>
        <option value="31">31: Blastocrithidia</option>
        <option value="32">32: Balanophoraceae plastids</option>
        <option value="33">33: Cephalodiscidae mitochondria</option>
    </xml>

    <xml name="feature_tables">
        <param name="table" type="data" format="@TABLE@" label="Feature table" help="Profiles of labelled fragments, or the scores of Markov chains. A collection trains one model for each element."/>
        <param name="more_tables" type="data" format="@TABLE@" multiple="true" optional="true" label="Further tables for the same fragments" help="They are joined on id."/>
        <param argument="--base-model" type="data" format="json" multiple="true" optional="true" label="Markov models behind those tables" help="Needed only to stack the scores of cdsift train Markov chains."/>
    </xml>
    <token name="@FEATURE_TABLES@"><![CDATA[
        '$table'
        #for $other in $more_tables
            #if $other
                '$other'
            #end if
        #end for
        #for $base in $base_model
            #if $base
                --base-model '$base'
            #end if
        #end for
    ]]></token>

    <xml name="training_options">
        <expand macro="class_pair"/>
        <expand macro="text" argument="--name" label="Model name" help="What reports call the model. By default, its method."/>
        <param argument="--folds" type="integer" value="5" min="2" max="100" label="Cross-validation folds"/>
        <expand macro="seed"/>
    </xml>
    <token name="@TRAINING@"><![CDATA[
        -o '$model'
        --scores '$scores'
        @CLASS_PAIR@
        #if $advanced.name
            --name ${shlex.quote(str($advanced.name))}
        #end if
        --folds $advanced.folds
        --seed $advanced.seed
        @THREADS@
    ]]></token>
    <xml name="training_outputs">
        <data name="model" format="json" label="${tool.name} on ${on_string}: model"/>
        <data name="scores" format="tsv" label="${tool.name} on ${on_string}: cross-validation scores"/>
    </xml>

    <xml name="ami_citation">
        <citation type="bibtex">@article{newcomb2021,
            author = {Newcomb, Garin and Sayood, Khalid},
            title = {Use of Average Mutual Information and Derived Measures to Find Coding Regions},
            journal = {Entropy}, volume = {23}, pages = {1324}, year = {2021}, doi = {10.3390/e23101324}}</citation>
    </xml>
    <xml name="bamm_citation">
        <citation type="bibtex">@article{shepard2012,
            author = {Shepard, Samuel S. and others},
            title = {Exploiting mid-range {DNA} patterns for sequence classification: binary abstraction {M}arkov models},
            journal = {Nucleic Acids Research}, year = {2012}, doi = {10.1093/nar/gks154}}</citation>
    </xml>
    <xml name="ar_citation">
        <citation type="bibtex">@inproceedings{akhtar2007,
            author = {Akhtar, Mahmood and Ambikairajah, Eliathamby and Epps, Julien},
            title = {Comprehensive Autoregressive Modeling for Classification of Genomic Sequences},
            booktitle = {ICICS}, year = {2007}, doi = {10.1109/ICICS.2007.4449750}}</citation>
    </xml>
    <xml name="cdsift_citation">
        <citation type="bibtex">@misc{cdsift,
            author = {{The cdsift developers}},
            title = {cdsift: tell protein-coding from non-coding {DNA}}, year = {2027}}</citation>
    </xml>
</macros>
