<tool id="cdsift_bamm_train" name="cdsift train Markov chains" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>on binary abstractions of the sequence</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2990"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        cdsift bamm-train '$labelled'
        #if $scheme
            --scheme '$scheme'
        #end if
        #for $file in $scheme_files
            #if $file
                --scheme '$file'
            #end if
        #end for
        --order $order
        --window $advanced.window
        --step $advanced.step
        @TRAINING@
    ]]></command>
    <inputs>
        <expand macro="labelled"/>
        <param argument="--scheme" type="select" multiple="true" optional="true" label="Schemes" help="Each gives one chain. Choose several to stack them with cdsift train an SVM.">
            <option value="ba1">BA1: the best found in human for single bases</option>
            <option value="ba2">BA2: the best for pairs</option>
            <option value="ba3">BA3: the best for triplets</option>
            <option value="ba4" selected="true">BA4: the best for words of four</option>
            <option value="ap3">AP3: triplets that are commoner in your positive class</option>
            <option value="splicing">Splicing: triplets of enhancers against silencers</option>
            <option value="gt">GT-rich triplets</option>
            <option value="stop">Stop codons</option>
            <option value="dup">DUP: a window equals the next</option>
            <option value="yr">YR: the same, as purines and pyrimidines</option>
            <option value="mm5">MM5: plain nucleotides, order 5</option>
        </param>
        <param name="scheme_files" type="data" format="yaml,txt" multiple="true" optional="true" label="Your own schemes" help="From cdsift search for a scheme."/>
        <param argument="--order" type="integer" value="10" min="0" max="16" label="Order" help="How many symbols a chain looks back. 10 is best alone, and 5 in a stack."/>
        <section name="advanced" title="Advanced options">
            <param argument="--window" type="integer" value="1" min="1" max="4" label="Window for DUP and YR (bp)"/>
            <param argument="--step" type="integer" value="1" min="1" max="4" label="Step for DUP and YR (bp)"/>
            <expand macro="training_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="training_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="labelled" value="fragments.fa" ftype="fasta"/>
            <param name="scheme" value="gt,dup"/>
            <param name="scheme_files" value="scheme.yaml" ftype="yaml"/>
            <param name="order" value="3"/>
            <output name="scores">
                <assert_contents>
                    <has_text_matching expression="bamm_gt_o3_.*bamm_dup_w1j1_o3_.*bamm_ba2_custom_o3_"/>
                    <has_n_lines n="201"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns each sequence into a string of bits by a *scheme*, and trains a Markov chain for each class on the bits.
A bit can stand for up to four bases, so a chain sees patterns of up to 44 bp and more.

**Example**

Whole exons and introns, with the scheme BA4, give a model and cross-validation scores. To stack several chains,
give both outputs to *cdsift train an SVM* with the cubic kernel.
    ]]></help>
    <citations>
        <expand macro="bamm_citation"/>
    </citations>
</tool>
